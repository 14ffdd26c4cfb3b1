export default function ForecastView() {
  return <h1>Forecast</h1>;
}
